import type { Board } from './board';

interface Log {
  write(line: string): void;
}

class Archiver {
  constructor(private board: Board, private log?: Log) {}

  run(): void {
    this.log!.write('archived');
  }
}

export function createArchiver(board: Board, log: Log): Archiver {
  return new Archiver(board);
}
