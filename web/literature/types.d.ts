// What the server sends. The Rust types of the same names describe each field.

export interface Paper {
  id: string;
  title: string;
  abstract: string;
  year: number | null;
  authors: string[];
  venue: string;
  volume?: string;
  issue?: string;
  pages?: string;
  doi: string | null;
  url: string | null;
  citations: number | null;
  text?: string;
}

export interface Excerpt {
  paper: string;
  text: string;
  section: string;
  page: number | null;
  cites: string[];
  marks: { start: number; end: number; cites: string[] }[];
  similarity: number;
  clip?: number;
  fit?: number;
}

export interface Thread {
  label: string;
  by_model: boolean;
  colour: number;
  children: Thread[];
  excerpts: Excerpt[];
}

export interface Findings {
  papers: (Paper & { why: string[] })[];
  threads: Thread[];
  seeds: Paper[];
  cited: Record<string, Paper>;
  candidates: number;
  partial: boolean;
  notices: string[];
}

export interface OutlineNode {
  id: number;
  text: string;
  colour: number | null;
  quote: Excerpt | null;
  children: OutlineNode[];
}

export interface Clip {
  excerpt: Excerpt;
  from: [document: string, first: number, last: number] | null;
  stretches?: [first: number, last: number][];
}

export interface State {
  version: number;
  documents: [string, Paper][];
  clips: [number, Clip][];
  discarded: [number, Clip][];
  papers: Record<string, Paper>;
  searches: { id: number; clips: number[]; text: string; made: number }[];
  outline: OutlineNode;
  references: { paper: Paper; key: string; ids: string[]; threads: number[]; excerpts: number[] }[];
  revision: number;
  undo: string | null;
  redo: string | null;
}

export interface Job {
  progress: { doing: string; done: number; total: number } | null;
  failure: string | null;
}

export interface Layout {
  title: string;
  references: Paper[];
  notices: string[];
  sizes: [number, number][];
  words: [
    page: number,
    rect: [number, number, number, number],
    text: string,
    cites: number[],
    turn: number,
    aside: number,
  ][];
  sentences: string[];
}

export interface Place {
  parent: number;
  before?: number;
}

/** An edit that lacks only its place. */
export type Cargo = { type: string } & Record<string, unknown>;

export type Lookup = (id: string) => Paper | undefined;
