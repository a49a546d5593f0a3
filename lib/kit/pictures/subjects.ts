/**
 * Subjects from all over, so that whatever a picture shows, most of them are beside the point.
 * Their scores tell what this model gives this picture for a caption that does not describe it.
 */
export const ASSORTED_SUBJECTS: readonly string[] = [
  ...["a teacher", "a crowd", "a baby", "a dancer", "a dentist", "a wedding"],
  ...["a horse", "a goldfish", "a snake", "a pigeon", "a spider", "a rabbit"],
  ...["a pizza", "a salad", "a loaf of bread", "a banana", "a cake", "a glass of wine"],
  ...["a bus", "a bicycle", "a sailing boat", "an aeroplane", "a tractor", "a train"],
  ...["a kitchen", "an office", "a church", "a street", "a factory", "a stadium"],
  ...["a beach", "a forest", "a desert", "a cave", "a cactus", "a sunset"],
  ...["a shoe", "a laptop", "a violin", "a book", "an umbrella", "a clock"],
  ...["a map", "a receipt", "a painting", "a toy", "a necklace", "a ladder"],
];
