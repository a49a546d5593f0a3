import { readProgress, updateProgress, watchProgress } from "./progress-store.ts";

/** Keeps the first answer to each question, and the score. The options open by themselves. */
export function mountQuiz(quiz: HTMLElement): void {
  const questions = [...quiz.querySelectorAll<HTMLElement>("[data-question]")].map((element) => ({
    key: element.dataset.question!,
    options: [...element.querySelectorAll("details")],
  }));
  const score = quiz.querySelector(".quiz-score span")!;
  const again = quiz.querySelector<HTMLElement>(".quiz-score button")!;

  for (const { key, options } of questions) {
    options.forEach((option, i) => {
      option.open = readProgress().answers[key] === i;
      option.firstElementChild!.addEventListener("click", () =>
        updateProgress(({ answers }) => (answers[key] ??= i)),
      );
    });
  }

  again.addEventListener("click", () => {
    for (const option of questions.flatMap(({ options }) => options)) option.open = false;
    updateProgress(({ answers }) => questions.forEach(({ key }) => delete answers[key]));
    quiz.querySelector("summary")?.focus();
  });

  watchProgress(({ answers }) => {
    const chosen = questions.flatMap(({ key, options }) => options[answers[key]] ?? []);
    const right = chosen.filter((option) => option.classList.contains("right")).length;
    const left = questions.length - chosen.length;
    again.hidden = chosen.length === 0;
    score.textContent = again.hidden
      ? ""
      : `${right} of ${chosen.length} right at the first try${left > 0 ? `, ${left} to go` : ""}.`;
  });
}
