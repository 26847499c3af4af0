/** Getting files from the user, and handing files back. */
import { counted } from '../controls/words.ts';
import { openFiles } from '../state/open.ts';

export function pickFiles(kind: 'files' | 'folder'): void {
  const input = document.createElement('input');
  input.type = 'file';
  input.multiple = true;
  input.webkitdirectory = kind === 'folder';
  input.addEventListener('change', () => {
    const files = Array.from(input.files ?? []);
    const folder = files.at(0)?.webkitRelativePath.split('/')[0];
    void openFiles(files, folder || nameOf(files));
  });
  input.click();
}

export async function openDropped(transfer: DataTransfer): Promise<void> {
  const entry = transfer.items.length === 1 ? transfer.items[0].webkitGetAsEntry() : null;
  if (entry?.isDirectory) return openFiles(await filesIn(entry as FileSystemDirectoryEntry), entry.name);
  const files = Array.from(transfer.files);
  return openFiles(files, nameOf(files));
}

function nameOf(files: readonly File[]): string {
  return files.length === 1 ? files[0].name : counted(files.length, 'file');
}

/** A reader hands out a folder's entries in batches, and then an empty one. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const entry of batch.filter((candidate): candidate is FileSystemFileEntry => candidate.isFile)) {
      files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
    }
  }
}

export function download(content: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
