// Names what a picture shows, by comparing it with captions. It can only choose, never describe.
import { embedCaptions, embedPictures } from "../../../lib/clip.ts";
import { similarity } from "../../../lib/embeddings.ts";
import { oncePerModel } from "../../../lib/kit/vectors/picture-model.ts";
import { readPicture } from "../../../lib/kit/pictures/read.ts";

/** Everyday things. A picture of anything else is matched with the nearest of these. */
const SUBJECTS: string[] = `
  person, child, crowd, athlete, musician, astronaut, soldier, cook,
  dog, cat, horse, cow, sheep, goat, pig, rabbit, mouse, squirrel, deer, fox, wolf, bear, panda,
  polar bear, lion, tiger, elephant, giraffe, zebra, monkey, kangaroo, koala, camel, whale, shark,
  dolphin, fish, crab, frog, snake, lizard, turtle, crocodile, bee, butterfly, beetle, spider,
  songbird, chicken, duck, eagle, owl, parrot, penguin,
  apple, banana, citrus fruit, strawberry, vegetable, mushroom, bread, cake, pizza, sandwich, salad,
  ice cream, cup of coffee, glass of wine, bottle, flower, tree,
  car, bus, truck, tractor, train, bicycle, motorcycle, boat, ship, aeroplane, helicopter, rocket,
  house, castle, church, tower, bridge, dam, lighthouse, street, stadium, factory, kitchen, office,
  mountain, beach, lake, river, forest, desert, field,
  chair, table, sofa, bed, pillow, lamp, clock, book, laptop, phone, camera, television, umbrella,
  bag, shoe, hat, frying pan, knife, scissors, hammer, key, coin, ball, toy, guitar, piano, violin,
  map, chart, diagram, page of text, road sign, flag, painting, statue`
  .trim()
  .split(/,\s*/);

export const withArticle = (noun: string): string =>
  `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;

const subjectVectors = oncePerModel(() =>
  embedCaptions(SUBJECTS.map((subject) => `a photo of ${withArticle(subject)}`)),
);

/** The subjects nearest to a picture, best first. */
export async function nearestSubjects(
  path: string,
  limit = 3,
): Promise<{ subject: string; score: number }[]> {
  const [picture] = await embedPictures([await readPicture(path)]);
  return (await subjectVectors())
    .map((caption, i) => ({ subject: SUBJECTS[i], score: similarity(caption, picture) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
