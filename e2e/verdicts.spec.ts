import { expect, test } from './playground.ts';

const kernel = (name: string, body: string): string =>
  `define amdgpu_kernel void @${name}(ptr addrspace(1) %p) {\n${body}\n  ret void\n}\n`;
const stores = (value: number | string): string => `  store i32 ${value}, ptr addrspace(1) %p`;
const step = (banner: string, ...functions: string[]): string =>
  `*** IR Dump ${banner} ***\n; ModuleID = 'm'\n\n${functions.join('\n')}`;

test('every kernel is tried, and a mark names the one that it is for', async ({ app }) => {
  const first = kernel('first', stores(1));
  await app.paste(
    step('At Start', first, kernel('second', stores(2))) +
      step('After WrongPass on [module]', first, kernel('second', stores(3))),
  );
  await app.button('Find the pass that changed the result').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/First bad pass: WrongPass.*@second/);
  await expect(app.view('Diff').locator('mark')).toHaveText(['2', '3']);

  await app.page.getByRole('combobox', { name: 'Function' }).selectOption('@first');
  await expect(app.pass('WrongPass').getByRole('img', { name: 'differs for @second' })).toHaveText('@second');
});

test('a dump whose last step cannot be run is inconclusive, and its link says so', async ({ app, freshVisit }) => {
  const unrunnable = kernel('k', `  %v = call i32 @elsewhere()\n${stores('%v')}`);
  await app.paste(
    step('At Start', kernel('k', stores(1))) + step('After OutlinePass on k', unrunnable, 'declare i32 @elsewhere()\n'),
  );
  await app.button('Find the pass that changed the result').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/^Inconclusive.*elsewhere/);

  const colleague = await freshVisit(await app.share());
  await expect(colleague.page.getByText(/Bisect was inconclusive/)).toBeVisible();
});

test('a raised step budget settles a bisection that ran out', async ({ app }) => {
  const counts = (name: string): string =>
    kernel(
      'k',
      `entry:\n  br label %loop\nloop:\n  %${name} = phi i32 [ 0, %entry ], [ %next, %loop ]\n` +
        `  %next = add i32 %${name}, 1\n  %more = icmp ult i32 %next, 65000\n` +
        `  br i1 %more, label %loop, label %done\ndone:\n${stores('%next')}`,
    );
  // A plain function runs in one lane, which is quick.
  const dump = step('At Start', counts('i')) + step('After RenamePass on k', counts('j'));
  await app.paste(dump.replaceAll('amdgpu_kernel ', ''));
  await app.button('Find the pass that changed the result').click();
  const report = app.page.getByRole('region', { name: 'Bisection' });
  await expect(report).toContainText(/^Inconclusive.*never ends/, { timeout: 30_000 });
  await report.getByRole('button', { name: 'Allow 2,500,000 steps' }).click();
  await expect(report).toContainText('No bad pass on these inputs', { timeout: 30_000 });
});
