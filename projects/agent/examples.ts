// Worked examples teach a small model more than instructions do.

export interface Example {
  question: string;
  /** A tool's name, or "small_talk" or "general_knowledge". */
  use: string;
  with?: Record<string, unknown>;
  /** The tool that the question needs next, if it needs two. */
  then?: string;
  answer?: string;
}

/** Examples for the course's four tools. `subject` says what the rows of COURSES_FILE are. */
export function workedExamples(subject = "courses"): Example[] {
  const search = (question: string, query: string, then?: string): Example => {
    return { question, use: "search_courses", with: { query }, then };
  };
  const picture = (question: string, query: string, then?: string): Example => {
    return { question, use: "search_images", with: { query }, then };
  };
  const sum = (question: string, expression: string, then?: string): Example => {
    return { question, use: "calc", with: { expression }, then };
  };
  const save = (question: string, filename: string, text: string): Example => {
    return { question, use: "write_text", with: { filename, text } };
  };
  const forCourses = (example: Example): Example[] => (subject === "courses" ? [example] : []);
  return [
    { question: "Good morning!", use: "small_talk", answer: "Good morning! How can I help?" },
    sum("What is sixty-two times 19, less eight?", "62 * 19 - 8"),
    {
      question: "Who composed The Magic Flute?",
      use: "general_knowledge",
      answer: "Mozart composed it.",
    },
    search(`Are there any ${subject} about weaving?`, "weaving"),
    ...forCourses(search("And for postgraduates?", "postgraduate weaving")),
    picture("Do I have a photo of a red tractor?", "a red tractor"),
    sum("Work out 35% of 640 and save it", "35% of 640", "write_text"),
    {
      question: "What is an isotope?",
      use: "general_knowledge",
      answer: "A form of an element with a different number of neutrons.",
    },
    save("Put 'water the fern' in chores.txt", "chores.txt", "water the fern"),
    search("Tell me about XY123", "XY123"),
    sum("Nine friends share 738 stamps. How many does each get?", "738 / 9"),
    sum("Two cubed, plus the root of 529", "2^3 + sqrt(529)"),
    picture("Find my lighthouse picture and save its name", "a lighthouse", "write_text"),
    ...forCourses(search("I would like to learn pottery", "pottery")),
    save("Make a note that my bus leaves at ten", "note.txt", "My bus leaves at ten"),
    picture("Which one has a lit candle in it?", "a lit candle"),
    ...forCourses(search("I am curious about beekeeping. What could I sign up for?", "beekeeping")),
    sum("In sum.txt, store what 77 plus 19 comes to", "77 + 19", "write_text"),
    { question: "What is the French for cheese?", use: "general_knowledge", answer: "Fromage." },
    ...forCourses(search("Give me the code of the knitting module", "knitting")),
    sum("Take 12 from 90 and halve it", "(90 - 12) / 2"),
    save("ideas.md should say: find a course on maps", "ideas.md", "find a course on maps"),
    { question: "Cheers, you are a star", use: "small_talk", answer: "You are welcome!" },
  ];
}
