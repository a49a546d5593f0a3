// Lesson 17: where a run's time and tokens went. Nothing leaves the machine.
import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import type { AIMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";

/** One call to the model, as Ollama timed it. */
export interface Span {
  tokensIn: number;
  tokensOut: number;
  readSeconds: number;
  writeSeconds: number;
}

/** A callback that adds a span to the list each time that a model finishes a reply. */
export function tracer(spans: Span[]): CallbackHandlerMethods & { awaitHandlers: true } {
  return {
    awaitHandlers: true, // or the last span may arrive after the run has returned
    handleLLMEnd({ generations }) {
      const reply = (generations[0][0] as ChatGeneration).message as AIMessage;
      const timing = reply.response_metadata as Record<string, number | undefined>;
      spans.push({
        tokensIn: reply.usage_metadata?.input_tokens ?? 0,
        tokensOut: reply.usage_metadata?.output_tokens ?? 0,
        readSeconds: (timing.prompt_eval_duration ?? 0) / 1e9,
        writeSeconds: (timing.eval_duration ?? 0) / 1e9,
      });
    },
  };
}
