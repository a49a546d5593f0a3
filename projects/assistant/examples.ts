// The worked examples of the assistant's system prompt. Those for absent tools are left out.
import type { Example } from "../agent/few-shot.ts";

/** A question with the facts that bear on it, as the model reads it. */
export const withFacts = (question: string, facts: string[]): string =>
  facts.length === 0 ? question : `(Earlier I told you: ${facts.join(" ")})\n${question}`;

export const EXAMPLES: Example[] = [
  { question: "Good morning!", use: "small_talk", answer: "Good morning! How can I help?" },
  { question: "What time is it in Oslo?", use: "time", with: { place: "Oslo" } },
  { question: "I play the oboe.", use: "remember", with: { fact: "I play the oboe." } },
  { question: "Who composed Carmen?", use: "general_knowledge", answer: "Bizet composed it." },
  { question: "What is sixty-two times 19?", use: "calc", with: { expression: "62 * 19" } },
  {
    question: withFacts("What colour is my bike?", ["My bike is green."]),
    use: "general_knowledge",
    answer: "Your bike is green.",
  },
  {
    question: "What does the lease say about pets?",
    use: "search_documents",
    with: { query: "Are pets allowed?" },
  },
  { question: "I'm tired today.", use: "small_talk", answer: "Sorry to hear that. Take it easy." },
  { question: "Order me a pizza", use: "order_food", answer: "a pizza" },
  { question: "What is the date?", use: "time", with: { place: "here" } },
  { question: "Who is the mayor of Ghent?", use: "search_web", with: { query: "mayor of Ghent" } },
  {
    question: "My rent is due on the 5th.",
    use: "remember",
    with: { fact: "My rent is due on the 5th." },
  },
  {
    question: "What is an isotope?",
    use: "general_knowledge",
    answer: "A form of an element with a different number of neutrons.",
  },
];
