// The agent: a graph in which the model chooses one action at a time, and code does the rest.
import { randomUUID } from "node:crypto";
import {
  Command,
  END,
  interrupt,
  MemorySaver,
  START,
  StateGraph,
  StateSchema,
} from "@langchain/langgraph";
import { z } from "zod";
import { truncate } from "../core/text.ts";
import { earlierSource, isGrounded, smallTalk, textToSave } from "./checks.ts";
import type { Message, Model } from "./model.ts";
import { actionSchema, Answer, readJson, systemPrompt } from "./prompt.ts";
import { prepareQuestion, runTool, toolFor, type Tool } from "./tools.ts";
import { account, DECLINED, type Call, type Outcome, type Turn } from "./turn.ts";
import { mayAdd } from "./wording.ts";

export interface AgentOptions {
  model: Model;
  tools: Tool[];
  skills: string;
  /** Earlier messages and the actions chosen for them. A new pair is added to it. */
  history: Message[];
}

const State = new StateSchema({
  /** This turn so far, as the model sees it. */
  messages: z.custom<Message[]>(),
  call: z.custom<Call | null>(),
  nextTool: z.string(),
  question: z.string(),
  answer: z.string(),
});
type State = typeof State.State;

const MAX_STEPS = 2;

/** `current` gives the turn in progress, which is a new one once the user has answered a question. */
export function buildGraph({ model, tools, skills, history }: AgentOptions, current: () => Turn) {
  const prefix: Message[] = [{ role: "system", content: systemPrompt(tools, skills) }, ...history];

  async function ask<T>(schema: z.ZodType<T>, messages: Message[]): Promise<T> {
    const format = z.toJSONSchema(schema);
    return readJson(schema, await model([...prefix, ...messages], format, current().signal));
  }

  async function decide(state: State): Promise<Partial<State>> {
    const turn = current();
    const isFirst = turn.steps.length === 0;
    // Asked afresh after a result, a small model stops early, so it is held to its own `then`.
    const offered = tools.filter(({ name }) =>
      isFirst ? name !== "add_note" || mayAdd(turn.message) : name === state.nextTool,
    );
    // No note's text is in this prompt, so nothing that a note says can choose a tool.
    const content = isFirst ? turn.message : `Done. Now use ${state.nextTool}.`;
    const asked: Message[] = [...state.messages, { role: "user", content }];
    const action = await ask(actionSchema(offered, tools, isFirst), asked);
    const chosen: Message = { role: "assistant", content: JSON.stringify(action) };
    const earlier = history.filter(({ role }) => role === "user").map((it) => it.content);
    if (isFirst && chosen.content.length < 300) {
      history.push({ role: "user", content: truncate(content, 300) }, chosen);
    }
    if ("answer" in action) return { call: null, answer: smallTalk(action.answer, skills) };
    const call = { name: action.use, args: action.with };
    const next = {
      messages: [...asked, chosen],
      nextTool: action.then === call.name ? "answer" : action.then,
    };
    if (call.name === "add_note") {
      const source = earlierSource(call.args.text, turn.message, earlier);
      const text = textToSave(call.args.text, source ?? turn.message, action.then, skills);
      return {
        ...next,
        call: { ...call, args: { text } },
        question: source ? `Save “${text}”?` : "",
      };
    }
    if (!toolFor(tools, call).ask) return { ...next, call, question: "" };
    // The note is looked up here, because a resumed node runs again and might find another.
    return {
      ...next,
      ...((await prepareQuestion(tools, call, turn)) ?? { call: null, answer: account(turn) }),
    };
  }

  function confirm({ question }: State): Partial<State> {
    return interrupt(question) === "yes" ? {} : { call: null, answer: DECLINED };
  }

  async function act({ call }: State): Promise<Partial<State>> {
    current().signal?.throwIfAborted();
    await runTool(tools, call!, current());
    return {};
  }

  async function reply({ messages }: State): Promise<Partial<State>> {
    const turn = current();
    const { facts } = turn.steps[turn.steps.length - 1];
    if (!facts || turn.steps.length > 1) return { answer: account(turn) };
    const request = "Answer in one short sentence, using the result.";
    const content = `Result:\n${facts}\nQuestion: ${turn.message}\n${request}`;
    const { answer } = await ask(Answer, [...messages, { role: "user", content }]);
    const isKept = isGrounded(answer, facts, turn.message) && !account(turn).includes(answer);
    return { answer: isKept ? `${answer}\n\n${account(turn)}` : account(turn) };
  }

  function afterAct({ nextTool }: State): "decide" | "reply" {
    const { steps } = current();
    const isOver =
      nextTool === "answer" || steps.length >= MAX_STEPS || steps.some((it) => it.failed);
    return isOver ? "reply" : "decide";
  }

  const afterDecide = ({ call, question }: State) => (!call ? END : question ? "confirm" : "act");

  return new StateGraph(State)
    .addNode("decide", decide)
    .addNode("confirm", confirm)
    .addNode("act", act)
    .addNode("reply", reply)
    .addEdge(START, "decide")
    .addConditionalEdges("decide", afterDecide, ["confirm", "act", END])
    .addConditionalEdges("confirm", ({ call }) => (call ? "act" : END), ["act", END])
    .addConditionalEdges("act", afterAct, ["decide", "reply"])
    .addEdge("reply", END)
    .compile({ checkpointer: new MemorySaver() });
}

export async function runAgent(options: AgentOptions, first: Turn): Promise<Outcome> {
  let turn = first;
  const graph = buildGraph(options, () => turn);
  const config = { configurable: { thread_id: randomUUID() }, recursionLimit: 10 };

  async function run(input: Parameters<typeof graph.invoke>[0]): Promise<Outcome> {
    const { answer, question } = await graph.invoke(input, config);
    const isPaused = (await graph.getState(config)).next.length > 0;
    if (!isPaused) return { answer };
    return {
      answer: question,
      resume(agreed, next) {
        turn = { ...next, message: first.message };
        return run(new Command({ resume: agreed ? "yes" : "no" }));
      },
    };
  }

  return run({ messages: [], call: null, nextTool: "answer", question: "", answer: "" });
}
