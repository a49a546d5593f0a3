export {
  exercise,
  expect,
  judge,
  loadExercises,
  todo,
  type Exercise,
  type Exercises,
  type Verdict,
} from "./lesson/exercise.ts";
