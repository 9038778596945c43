import { h } from "../dom";

const KEY = "vix-token";

/** The tab's token. One that comes in the address is moved out of it, so that no bookmark or copied link holds it. */
export function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given !== null) {
    keep(given);
    history.replaceState(null, "", "#/");
  }
  return sessionStorage.getItem(KEY) ?? "";
}

// A header can't hold other characters, and fetch's refusal of them would look like a server that is away.
function keep(token: string): void {
  sessionStorage.setItem(KEY, token.trim().replace(/[^!-~]/g, "?"));
}

/** Replaces the page with a prompt for a token. */
export function showSignIn(): void {
  const token = h("input", { id: "token", type: "password", required: true, autocomplete: "off" });
  const submit = (event: Event) => {
    event.preventDefault();
    keep(token.value);
    location.reload();
  };
  const form = h(
    "form",
    { class: "card", submit },
    h("h1", {}, "Sign in to Vix"),
    sessionStorage.getItem(KEY)
      ? h("p", { role: "alert", class: "bad" }, "The server does not accept this tab's token.")
      : h("p", {}, "This server asks for a token."),
    h(
      "p",
      { class: "muted" },
      "On your own computer, run ",
      h("code", {}, "vixclient ui"),
      ", which opens this page signed in. For a shared server, ask whoever runs it for a token.",
    ),
    h("label", { for: "token" }, "Token"),
    token,
    h("button", { class: "primary" }, "Sign in"),
  );
  document.title = "Sign in · Vix";
  document.body.replaceChildren(h("main", { class: "sign-in" }, form));
  token.focus();
}
