import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, fixture, fixturePath, frozen, named, Playground, test } from './playground.ts';

test('a document is listed from its first edit, and Back, Forward and reload follow the documents', async ({ app }) => {
  await app.pass('input').click();
  await expect(await app.myWork()).toHaveCount(0);
  await app.page.keyboard.press('Escape');
  await app.paste(fixture('scale.ll'));
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx600');
  await app.choose('Examples', 'A switch lower');
  await expect(app.selectedPass).toContainText('lower-switch');
  await expect(app.page.getByRole('combobox', { name: 'Target' })).not.toHaveValue('gfx600');

  await app.page.reload();
  await expect(app.selectedPass).toContainText('lower-switch');
  await app.page.goBack();
  await expect(app.source).toContainText('@scale');
  await expect(app.page.getByRole('combobox', { name: 'Target' })).toHaveValue('gfx600');
  await app.page.goForward();
  await expect(app.selectedPass).toContainText('lower-switch');
  await expect(await app.myWork()).toHaveText([/^scale.*\d\d:\d\d/]);
});

test('each document has its own undo history', async ({ app }) => {
  await app.paste(named('mine'));
  await app.pasteOutside(named('pasted'));
  await expect(app.source).toContainText('@pasted');
  await app.focusEditor();
  await app.page.keyboard.press('ControlOrMeta+z');
  await expect(app.source).toContainText('@pasted');
  await app.page.goBack();
  await expect(app.source).toContainText('@mine');
  await app.page.keyboard.press('ControlOrMeta+z');
  await expect(app.source).toContainText('@collatz');
});

test('My work renames, duplicates, downloads, and deletes with undo', async ({ app, freshVisit, origin }) => {
  await app.paste(fixture('scale.ll'));
  await app.writeNote('remember this');
  const rows = await app.myWork();
  await app.button('Rename scale').click();
  await app.page.keyboard.type('abandoned');
  await app.page.keyboard.press('Escape');
  await app.button('Rename scale').click();
  await app.page.keyboard.type('Week <1>');
  await app.page.keyboard.press('Enter');
  await app.button('Duplicate Week <1>').click();
  await expect(rows).toHaveText([/^Week <1> \(copy\)/, /^Week <1>\d/]);

  const download = app.page.waitForEvent('download');
  await app.button('Download Week <1>').click();
  const colleague = await freshVisit(origin);
  await colleague.open(await (await download).path());
  await expect(colleague.note).toHaveValue('remember this');

  await app.button('Delete Week <1>').click();
  await app.button('Delete Week <1> (copy)').click();
  await expect(rows).toHaveCount(0);
  await expect(app.source).toContainText('@collatz');
  await app.button('Undo').click();
  await expect(rows).toHaveCount(1);
  await app.button('Undo').click();
  await expect(rows).toHaveCount(2);
  await app.page.reload();
  await app.openFromMyWork(/^Week <1>\d/);
  await expect(app.note).toHaveValue('remember this');
});

test('a new document is ready for typing, on a phone too', async ({ app }) => {
  for (const width of [1440, 390]) {
    await app.page.setViewportSize({ width, height: 800 });
    await app.myWork();
    await app.button('New document').click();
    await expect(app.page.getByRole('textbox', { name: 'Source' })).toBeFocused();
    const hint = () => app.source.evaluate((lines) => getComputedStyle(lines.children[0], '::before').content);
    await expect(() => expect(hint()).resolves.toContain('Paste')).toPass();
    await app.page.keyboard.insertText(';typed');
    await expect(app.source).toHaveText(';typed');
    await expect.poll(hint).toBe('none');
  }
});

test('a note stays in sight while its pass does not run', async ({ app }) => {
  const target = app.page.getByRole('combobox', { name: 'Target' });
  const strays = app.page.getByRole('region', { name: 'Notes on passes that did not run' });
  await app.writeNote('why Flow');
  await target.selectOption('none');
  await expect(strays).toContainText(/structurizecfg.*why Flow/);
  await app.button('Delete the note on structurizecfg').click();
  await expect(strays).toBeHidden();
  await app.button('Undo').click();
  await target.selectOption('gfx900');
  await expect(app.note).toHaveValue('why Flow');
  await expect(strays).toBeHidden();
});

test('a keystroke survives a tab that closes before the database has it', async ({ app }) => {
  const other = await app.newTab();
  // Every write waits behind this transaction.
  const busy = await other.page.evaluateHandle(async () => {
    const opening = indexedDB.open('reconverge');
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    const store = opening.result.transaction('entries', 'readwrite').objectStore('entries');
    const state = { isBusy: true };
    const spin = () => state.isBusy && store.count().addEventListener('success', spin);
    spin();
    return state;
  });
  await app.typeComment('last words');
  await Promise.all([app.page.waitForEvent('close'), app.page.close({ runBeforeUnload: true })]);
  await busy.evaluate((state) => (state.isBusy = false));
  await other.openFromMyWork(/./);
  await expect(other.source).toContainText('last words');
});

test('an edited link, an unapplied launch and an exercise’s answer are all kept', async ({ app, origin }) => {
  await app.page.goto(await app.share());
  await app.show('Run');
  await app.button('Launch').click();
  await app.page.getByRole('textbox', { name: 'Launch file' }).fill('{ "half": ');
  await expect(app.page).toHaveURL(origin);

  const reachExercise = async () => {
    await app.choose('Lessons', 'Dead blocks');
    await app.button('Next').click();
    await expect(app.page.getByText('page 2 of 2')).toBeVisible();
    await app.button('Next').click();
    await expect(app.button('Check')).toBeVisible();
  };
  await reachExercise();
  await app.typeComment('my answer');
  await app.button('Check').click();
  await app.button('Show a solution').click();
  await expect(app.source).not.toContainText('my answer');
  await app.page.reload();
  await app.button('Leave the lesson').click();
  await expect(app.page.getByRole('textbox', { name: 'Launch file' })).toHaveValue('{ "half": ');
  await reachExercise();
  await expect(app.source).toContainText('my answer');
  await app.button('Start this page again').click();
  await expect(app.source).not.toContainText('my answer');
});

test('a dump and its notes survive a reload, and its file being written again', async ({ app }, testInfo) => {
  const path = testInfo.outputPath('log.txt');
  mkdirSync(testInfo.outputDir, { recursive: true });
  writeFileSync(path, fixture('miscompile.txt'));
  await app.writeNote('on the source');
  await app.open(path);
  await app.pass('OffByOnePass').click();
  writeFileSync(path, 'the next run');
  await app.writeNote('on the dump');

  const rows = await app.myWork();
  const download = app.page.waitForEvent('download');
  await app.button('Download log.txt').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(fixture('miscompile.txt'));
  await expect(rows).toHaveText([/log\.txt.*pass dump/, /collatz/]);
  await app.page.reload();
  await expect(app.note).toHaveValue('on the dump');
  await expect(app.view('Diff').locator('mark')).toHaveText(['ult', 'ule']);
  await app.button('Close the dump').click();
  await expect(app.note).toHaveValue('on the source');
});

test('when two tabs edit one document, each keeps its own', async ({ app }) => {
  await app.paste(named('first'));
  await expect(app.status).toContainText('Kept in My work');
  const other = await app.newTab();
  await expect(other.source).toContainText('@first');
  await other.paste(named('second'));
  await expect(other.page.getByText('your edits are in a copy')).toBeVisible();
  await Promise.all([app.page.reload(), other.page.reload()]);
  await expect(app.source).toContainText('@first');
  await expect(other.source).toContainText('@second');
  await expect(await app.myWork()).toHaveText([/second/, /first/]);
});

test('a document that another tab deletes stays on show, and an edit puts it back', async ({ app }) => {
  await app.paste(named('doomed'));
  const other = await app.newTab();
  const rows = await other.myWork();
  await other.button('Delete doomed').click();
  await expect(app.page.getByText('Another tab deleted this document')).toBeVisible();
  await expect(rows).toHaveCount(0);
  await app.typeComment('still wanted');
  await expect(rows).toHaveText([/doomed/]);
});

test('an embedded page shows none of the viewer’s documents', async ({ app, origin }) => {
  await app.paste(named('private'));
  await app.choose('Lessons', 'Dead blocks');
  await app.writeNote('my own note');
  await expect(await app.myWork()).toHaveCount(2);
  for (const fragment of ['', '#v1/99/cut', '#lesson/none']) {
    const frame = await app.newTab(`${origin}?embed${fragment}`);
    await expect(frame.source).toContainText('@collatz');
    await frame.page.close();
  }
  const frame = await app.newTab(`${origin}?embed#lesson/dead-blocks`);
  await expect(frame.note).toHaveCount(0);
  await frame.page.keyboard.press('ControlOrMeta+k');
  await frame.page.keyboard.type('my work');
  await expect(frame.page.getByText('Nothing matches.')).toBeVisible();
  await frame.page.keyboard.press('Escape');
  await frame.button('Leave the lesson').click();
  await expect(frame.source).toContainText('@collatz');
});

test.describe('when storage fails', () => {
  const refuseDatabase = () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  };

  test('a full database is reported, and the work still comes back after a reload', async ({ app }) => {
    await app.page.addInitScript(refuseDatabase);
    await app.page.reload();
    await app.paste(fixture('scale.ll'));
    await expect(app.page.getByText('Storage is full or disabled')).toBeVisible();
    await expect(app.block('write')).toBeVisible();
    await app.page.reload();
    await expect(app.source).toContainText('@scale');
    await expect(await app.myWork()).toHaveText([/scale.*not stored/]);
  });

  test('with none at all, work stays within reach and the browser asks before leaving', async ({ app }) => {
    await app.page.addInitScript(() => {
      const refuse = (): never => {
        throw new DOMException('denied', 'SecurityError');
      };
      for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) {
        Object.defineProperty(window, name, { get: refuse });
      }
    });
    await app.page.reload();
    await app.paste(fixture('scale.ll'));
    await expect(app.status).toContainText('Not stored');
    await app.choose('Examples', 'A switch lower');
    await app.openFromMyWork('scale');
    await expect(app.source).toContainText('@scale');

    const question = app.page.waitForEvent('dialog');
    await app.page.close({ runBeforeUnload: true });
    expect((await question).type()).toBe('beforeunload');
    await (await question).dismiss();
  });

  test('the notes on a dump that does not fit are kept, and get their dump back', async ({ app }) => {
    await app.page.evaluate(() => {
      // oxlint-disable-next-line typescript/unbound-method -- It is called on the store below.
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (value, key) {
        if (this.name === 'dumps') throw new DOMException('full', 'QuotaExceededError');
        return put.call(this, value, key);
      };
    });
    await app.open(fixturePath('miscompile.txt'));
    await app.pass('OffByOnePass').click();
    await app.writeNote('the culprit');
    await expect(app.page.getByText('no room to store this dump')).toBeVisible();
    app.page.on('dialog', (dialog) => void dialog.accept());
    await app.page.reload();
    await expect(app.page.getByRole('region', { name: 'Pass dump' })).toContainText('OffByOnePass the culprit');
    const chooser = app.page.waitForEvent('filechooser');
    await app.button('Choose the dump again…').click();
    await (await chooser).setFiles(fixturePath('miscompile.txt'));
    await expect(app.note).toHaveValue('the culprit');
  });
});

test('the drafts of version 0.1 become documents, and the tab shows its own', async ({ page, origin }) => {
  const old = JSON.parse(frozen('storage-v1.txt')) as Record<'localStorage' | 'sessionStorage', object> & {
    address: string;
  };
  await page.goto(origin + old.address);
  const app = new Playground(page);
  await expect(app.source).toContainText('@shared');
  await page.evaluate((stored) => {
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
    history.replaceState(null, '');
  }, old);
  await page.reload();
  await expect(app.source).toContainText('@edited_in_a_link');
  await expect(await app.myWork()).toHaveText([/edited_in_a_link|scale/, /edited_in_a_link|scale/, /displaced/]);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toMatch(/draft|displaced/);

  const later = await app.newTab();
  await later.openFromMyWork('scale');
  await expect(later.note).toHaveValue('The unused value goes here.');
  await expect(later.page.getByRole('combobox', { name: 'Target' })).toHaveValue('gfx1030');
});
