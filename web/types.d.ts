// What crosses the network: the panel of crates/core/tick/src/panel.rs, and the inputs of crates/io/phone/src/inbox.rs.

export type Vec2 = [number, number];

export interface Widget {
  rect: { min: Vec2; max: Vec2 };
  tone: "normal" | "quiet" | "accent" | "good" | "alert";
  /** Has exactly one of these. */
  kind: {
    text?: { text: string; em: number; align: string; bold: boolean };
    button?: { id: number; label: string; em: number; selected: boolean };
    field?: { id: number; text: string; em: number };
    bar?: { fraction: number };
  };
}

export interface Panel {
  size: Vec2;
  widgets: Widget[];
}

export interface Draft {
  field: number;
  text: string;
}

/** Which attempt at which trial a screen is of. */
export interface Stamp {
  owner: number;
  sitting: number;
  trial: number;
  attempt: number;
}

export interface Screen {
  /** The translations of the page's own texts, by their English. */
  words?: Record<string, string>;
  version: number;
  owner: number;
  stamp: Stamp | null;
  panel: Panel | null;
  is_paused: boolean;
  is_over: boolean;
  draft: Draft | null;
}

/** Has exactly one of these. */
export interface Act {
  tap?: number;
  double_tap?: number;
  typed?: Draft;
  entered?: Draft;
}

export interface Input {
  client: number;
  seq: number;
  /** By `Date.now`, the only clock that runs on through a reload and a locked screen. */
  at: number;
  /** That of the screen on which it was done. */
  stamp: Stamp;
  act: Act;
}

export type Send = (act: Act, at: number) => void;
