import type { SyncedDocument } from '../lsp/document';
import { levelOf, LEVELS } from './elements';

/** A file's state in a few words, such as "1 error, 2 warnings". */
export function summary({ connection, findings, isAnswered }: SyncedDocument): string {
  if (connection.state !== 'ready') {
    return connection.state === 'starting' ? 'starting…' : 'reconnecting…';
  }
  if (findings.some(({ diagnostic }) => !diagnostic.code)) {
    return 'not checked';
  }
  const counts = LEVELS.flatMap(level => {
    const count = findings.filter(({ diagnostic }) => levelOf(diagnostic) === level).length;
    return count ? [`${count} ${level}${count > 1 && level !== 'advice' ? 's' : ''}`] : [];
  });
  return counts.join(', ') || (isAnswered ? 'no findings' : 'checking…');
}
