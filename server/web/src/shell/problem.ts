import { h, type Child } from "../dom";
import { messageOf } from "./text";

/** For each of the server's codes: what went wrong, and what to do. */
const CAUSES: Record<string, [title: string, advice: string]> = {
  bad_request: ["The request was refused", "Change what the message names, and try again."],
  no_model: ["There is no model yet", ""],
  not_found: ["Not found", "It may have been deleted, or belong to someone else."],
  not_allowed: ["Not allowed", "Ask whoever runs the server for a token that allows this."],
  bad_input: ["The model can't be used", "Check it in the program that made it, and export it again."],
  unsupported_input: ["The file needs something that Vix lacks", "Export it again, as a plain GLB if you can."],
  missing_file: ["A file is missing", "Drop the model together with the files that it refers to, or its whole folder."],
  too_large: ["Too large", "Send a smaller model, or ask whoever runs the server to raise the limit."],
  too_few_quads: ["Too few quads for this shape", "Run it again with more quads."],
  does_not_fit: ["The islands don't fit", "Run it again with a higher resolution, or a lower density or margin."],
  no_sound_result: ["No sound result was found", "Other settings may find one."],
  deadline_exceeded: ["The job ran out of time", "Run it again with a later deadline, or ask for less."],
  memory_limit: ["The job ran out of memory", "Run it again with a higher memory limit, or ask for less."],
  runner_crashed: [
    "Vix crashed on this model",
    "This is a fault in Vix. Please report it, with the log and the model.",
  ],
  runner_killed: ["The job's process was killed", "The host may have run out of memory. Run it again."],
  worker_lost: ["The job kept losing its worker", "Check the workers, and run it again."],
  cancelled: ["The job was cancelled", "You can run it again."],
  data_lost: ["A stored file is gone", "Drop the model again, as a new job."],
  build_changed: ["Vix was upgraded meanwhile", "Run it again."],
  storage_full: ["The server's disk is full", "Delete jobs that you no longer need, and try again."],
  server_unavailable: ["The server is not available", "Try again in a moment."],
};

/** Explains an ApiError, a job's error or anything else that was thrown. */
export function problem(error: unknown, ...actions: Child[]): HTMLElement {
  const { code = "", message = messageOf(error) } = Object(error) as { code?: string; message?: string };
  const [title, advice] = CAUSES[code] ?? ["Something went wrong", ""];
  return h(
    "div",
    { class: "problem", role: "alert" },
    h("strong", {}, title),
    h("p", {}, message),
    advice && h("p", { class: "muted" }, advice),
    actions.length > 0 && h("div", { class: "row" }, ...actions),
  );
}
