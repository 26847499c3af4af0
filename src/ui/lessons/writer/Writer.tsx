import './writer.css';
import { ArrowLeft, ArrowRight, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { LESSON_LIMITS, type Lesson } from '../../../formats/lesson.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { copyLink } from '../../state/share.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { reportingFailure } from '../failures.ts';
import {
  addPageAfter,
  changeLesson,
  changePage,
  deletePage,
  movePage,
  recapture,
  saveLessonFile,
  tryAsStudent,
  turnTo,
} from './drafts.ts';
import { ExerciseForm } from './ExerciseForm.tsx';

export default function Writer({ lesson }: { readonly lesson: Lesson }): ReactNode {
  const { pages } = lesson;
  const writtenPage = useWorkspace((workspace) => workspace.writtenPage);
  const page = pages.find(({ id }) => id === writtenPage) ?? pages[0];
  const index = pages.indexOf(page);
  const hasOtherCode = useWorkspace(({ source }) => source !== page.show.source);
  return (
    <section className="writer" aria-label="Lesson editor">
      <div className="writer-row">
        <input
          className="text-field writer-title"
          aria-label="Title of the lesson"
          value={lesson.title}
          onChange={({ target }) => changeLesson(() => ({ title: target.value }))}
        />
        <div className="chips" role="group" aria-label="Pages">
          {pages.map(({ id, text }, at) => (
            <button
              key={id}
              className="btn outlined"
              aria-label={`Page ${at + 1}`}
              aria-pressed={at === index}
              title={text}
              onClick={() => turnTo(id)}
            >
              {at + 1}
            </button>
          ))}
        </div>
        <button
          className="btn outlined"
          disabled={pages.length === LESSON_LIMITS.pages}
          onClick={() => void reportingFailure(() => addPageAfter(page))}
        >
          <Plus />
          Add this view as a page
        </button>
        <span className="spacer" />
        <button className="btn outlined" onClick={() => void reportingFailure(() => tryAsStudent(page))}>
          Try as a student
        </button>
        <button className="btn outlined" onClick={saveLessonFile}>
          Save as a file
        </button>
        <button className="btn outlined" onClick={() => void copyLink()}>
          Copy a link for students
        </button>
      </div>
      <div className="writer-row">
        <textarea
          key={page.id}
          className="text-field writer-text"
          aria-label={`Text of page ${index + 1}`}
          placeholder="What this page says. Text between `backticks` is shown as code."
          rows={2}
          value={page.text}
          onChange={({ target }) => changePage(page.id, { text: target.value })}
        />
        {hasOtherCode && <span className="muted">The editor’s code is not this page’s.</span>}
        <button className="btn outlined" onClick={() => void reportingFailure(() => recapture(page))}>
          Update from this view
        </button>
        <IconButton
          icon={ArrowLeft}
          label="Move this page earlier"
          disabled={index === 0}
          onClick={() => movePage(page, -1)}
        />
        <IconButton
          icon={ArrowRight}
          label="Move this page later"
          disabled={index === pages.length - 1}
          onClick={() => movePage(page, 1)}
        />
        <IconButton
          icon={Trash2}
          label="Delete this page"
          disabled={pages.length === 1}
          onClick={() => deletePage(page)}
        />
      </div>
      <ExerciseForm key={page.id} page={page} />
    </section>
  );
}
