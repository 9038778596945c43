import type { Api } from "../api";
import { h } from "../dom";
import { card, table } from "../shell/tables";
import { baseName, bytes } from "../shell/text";
import type { Job } from "../types";

/** Long enough for the browser to have begun saving. */
const KEEP_BLOB_MS = 60_000;

/** Buttons that save a job's files. A plain link could not send the token. */
export class Downloads {
  private readonly stem: string;

  constructor(
    private readonly api: Api,
    private readonly job: Job,
    private readonly fail: (error: unknown) => void,
  ) {
    this.stem = `${baseName(job.input).replace(/\.[^.]*$/, "")}-${job.kind}`;
  }

  /** One for each format. */
  results(): HTMLElement[] {
    const formats = this.job.formats.toSorted((a, b) => Number(b === "glb") - Number(a === "glb"));
    return formats.map((format, index) => {
      const title = `Download ${format === "folder" ? "ZIP" : format.toUpperCase()}`;
      const button = this.button(title, async () => {
        const query = new URLSearchParams({ format, name: this.stem });
        const blob = await (await this.api.fetch(`/v1/jobs/${this.job.id}/result?${query}`)).blob();
        save(blob, `${this.stem}.${blob.type === "application/zip" ? "zip" : format}`);
      });
      button.classList.toggle("primary", index === 0);
      return button;
    });
  }

  /** Every artefact, under the fixed name by which the others refer to it. */
  files(): HTMLElement {
    const rows = this.job.artefacts.map(({ name, size, sha256, url }) => {
      const button = this.button(name, async () => save(await (await this.api.fetch(url)).blob(), baseName(name)));
      button.className = "link";
      return [button, bytes(size), h("code", { title: sha256 }, sha256.slice(0, 12))];
    });
    return card("Files", table(["Download", "Size", "SHA-256"], rows));
  }

  private button(title: string, download: () => Promise<void>): HTMLElement {
    const click = () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      void download()
        .catch(this.fail)
        .finally(() => (button.ariaDisabled = null));
    };
    const button = h("button", { click }, title);
    return button;
  }
}

function save(blob: Blob, name: string): void {
  // Untyped, so that the browser neither adds an extension nor would show a file as a page of this origin.
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}
