// What cvlint's server adds to the protocol, for both clients. docs/editors.md describes each
// field. A declaration file that imports nothing needs no place in either build.

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

/** The notification `cvlint/status`. */
export interface Status {
  uri: string;
  state: 'checked' | 'partial' | 'reading' | 'unchecked';
  text: string;
  summary: string;
  counts: { findings: number; checked: number; noData: number; notFollowed: number };
  gaps: Gap[];
}

export interface Gap {
  title: string;
  cause: string;
  remedy: string;
  location: Location | null;
  place: string | null;
  lostAt: Location | null;
  lostPlace: string | null;
}

/** One item of the answer to `cvlint/plans`. */
export interface Plan {
  title: string;
  location: Location;
  place: string;
  fits: string | null;
  text: string;
  svg: string;
}

/** The answer to `cvlint/rulePage`. */
export interface RulePage {
  code: string;
  name: string;
  markdown: string;
}

/** A quick fix's `data`. */
export interface ActionData {
  role: 'fix' | 'ignore' | 'no-fix';
  unsafe?: string | null;
  diff?: string | null;
}
