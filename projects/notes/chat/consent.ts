// What a message means while a question is waiting.
import { z } from "zod";
import type { Message, Model } from "./model.ts";
import { readJson } from "./prompt.ts";
import { route } from "./router.ts";
import type { Turn } from "./turn.ts";
import { consentIn } from "./wording.ts";

const Verdict = z.object({ means: z.enum(["yes", "no", "other"]) });

// The question itself is left out, because it quotes a note, and no note may agree for the user.
const PROMPT = `You asked the user "Shall I do it?". Say what the reply means, in JSON.
"Fine by me" {"means":"yes"}
"Better leave it" {"means":"no"}
"The bus leaves at six" {"means":"other"}
"Yes, but the other one" {"means":"no"}`;

/** "other" is a new request. After "unclear", the question is asked again. */
export async function readConsent({ message, signal }: Turn, model?: Model) {
  const plain = consentIn(message);
  if (plain !== undefined) return plain ? "yes" : "no";
  const command = route(message);
  if (command && (!model || command.name !== "delete_note")) return "other";
  if (!model) return "unclear";
  const messages: Message[] = [
    { role: "system", content: PROMPT },
    { role: "user", content: JSON.stringify(message) },
  ];
  try {
    const { means } = readJson(Verdict, await model(messages, z.toJSONSchema(Verdict), signal));
    // "Delete the other one" must never count as a yes to this one.
    return command && means === "yes" ? "unclear" : means;
  } catch {
    signal?.throwIfAborted();
    return "unclear";
  }
}
