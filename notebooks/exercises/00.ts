import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";

export const exercises: Exercises = {
  "00-fits": exercise({
    title: "Will it fit?",
    hints: [
      "A byte is 8 bits, so a billion weights of 8 bits each make one gigabyte.",
      "Work out the gigabytes as the cell with the bar chart does, and compare with half the memory.",
    ],
    check: (fits: (billions: number, bits: number, memoryGigabytes: number) => boolean) => {
      const cases = [
        [0.6, 4, 8],
        [32, 4, 8],
        [4, 4, 8],
        [4, 16, 8],
        [8, 4, 8],
        [14, 8, 16],
        [14, 8, 32],
      ];
      for (const [billions, bits, memory] of cases) {
        const size = (billions * bits) / 8;
        const right = size <= memory / 2;
        expect(
          fits(billions, bits, memory) === right,
          `${billions} billion weights of ${bits} bits take ${size} GB, and half of ${memory} GB ` +
            `is ${memory / 2} GB, so fits(${billions}, ${bits}, ${memory}) should be ${right}.`,
        );
      }
    },
  }),

  "00-name": exercise({
    title: "Read a model's name",
    hints: [
      '`name.split(":")` gives one part or two.',
      "A name without a tag means `latest`. Destructuring can supply a default: `const [a, b = 1] = …`.",
    ],
    check: (readName: (name: string) => { family: string; tag: string }) => {
      const cases = [
        ["qwen3:0.6b-q4_K_M", "qwen3", "0.6b-q4_K_M"],
        ["smollm2-tools:1.7b-q8_0", "smollm2-tools", "1.7b-q8_0"],
        ["llama3.2", "llama3.2", "latest"],
      ];
      for (const [name, family, tag] of cases) {
        const found = readName(name);
        expect(
          found?.family === family && found.tag === tag,
          `"${name}" has the family "${family}" and the tag "${tag}". ` +
            `You returned ${JSON.stringify(found)}.`,
        );
      }
    },
  }),
};
