/** A question is worded from what is checked, so the two cannot drift apart. */
import type { Exercise, Prediction, Question } from '../../protocol/index.ts';

export type AnswerForm = 'block' | 'blocks' | 'yes or no' | 'number' | 'code';

export function answerFormOf(exercise: Exercise): AnswerForm {
  if (exercise.kind === 'rewrite') return 'code';
  if (exercise.kind === 'predict') return exercise.prediction.about === 'count' ? 'number' : 'blocks';
  const { about } = exercise.question;
  if (about === 'reducible') return 'yes or no';
  return about === 'immediate-dominator' || about === 'reconvergence' ? 'block' : 'blocks';
}

/** Empty where only the page's text can say it. */
export function promptOf(exercise: Exercise): string {
  if (exercise.kind === 'rewrite') return '';
  return exercise.kind === 'pick' ? ask(exercise.question) : askToPredict(exercise.prediction, exercise.step.name);
}

function ask(question: Question): string {
  switch (question.about) {
    case 'dominators':
      return `Which other blocks dominate \`${question.block}\`?`;
    case 'immediate-dominator':
      return `Which block immediately dominates \`${question.block}\`?`;
    case 'frontier':
      return `Which blocks are in the dominance frontier of \`${question.block}\`?`;
    case 'loop':
      return `Which blocks make up the natural loop whose header is \`${question.block}\`, the header included?`;
    case 'reconvergence':
      return `Lanes part at \`${question.block}\`. Which is the first block that all of them are sure to reach?`;
    case 'phis': {
      const places = new Intl.ListFormat('en-GB').format([
        'the entry',
        ...question.blocks.map((name) => `\`${name}\``),
      ]);
      return `A variable is assigned in ${places}, and may be read anywhere. Which blocks need a phi for it?`;
    }
    case 'reducible':
      return 'Is this graph reducible?';
    case 'listed':
      return '';
  }
}

function askToPredict(prediction: Prediction, pass: string): string {
  if (prediction.about === 'count') return `What will the count of \`${prediction.of}\` be after \`${pass}\`?`;
  const fate = prediction.about === 'new-phis' ? 'have a new phi' : 'be gone';
  return `Which of these blocks will ${fate} after \`${pass}\`?`;
}

/** The blocks that a question names. */
export function subjectsOf(exercise: Exercise): readonly string[] {
  if (exercise.kind !== 'pick') return [];
  const { question } = exercise;
  if ('block' in question) return [question.block];
  return question.about === 'phis' ? question.blocks : [];
}
