// What a model wrote, and the reply in it. Every copy of `withoutThinking` is held to this table.
export const THINKING_CASES = [
  ["Hello.", "Hello."],
  ["  indented\n", "  indented\n"],
  ["<think>\nHm.\n</think>\n\nHello.", "Hello."],
  ["\n<think></think><think>Hm.</think>Hello.", "Hello."],
  ['<think>{maybe}</think>\n{"answer":"Hi"}', '{"answer":"Hi"}'],
  ["<think>It was cut off in", ""],
  ["Okay, the user greets me.\n</think>\n\nHello.", "Hello."],
  ['The user greets me.</think>{"answer":"Hi"}', '{"answer":"Hi"}'],
  ["</think>\n\nHello.", "Hello."],
  ["<think>Hm.</think>It ends with </think> as a rule.", "It ends with </think> as a rule."],
  ['{"answer":"It ends in </think>."}', '{"answer":"It ends in </think>."}'],
  ["It ends in `</think>`.", "It ends in `</think>`."],
  ["It is between <think> and </think> tags.", "It is between <think> and </think> tags."],
];
