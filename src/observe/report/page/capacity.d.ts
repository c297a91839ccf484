// The data of the page of `capacity`, which study/capacity/capacity_report.cpp writes.

/** Its cells are ready to show. */
interface TrialTable {
  /** The first `variables` of them hold the points' values. */
  columns: { title: string; cells: string[] }[];
  variables: number;
  verdicts: string[];
  /** Past the last row if there is no answer. */
  answerRow: number;
  note: string;
}

/** How one point fares over like months. */
interface MonthsMet {
  values: string[];
  words: string;
  met: number;
  of: number;
  interval: [low: number, high: number];
  meets: boolean;
  isAnswer: boolean;
}

interface CapacityBody extends StudyBody {
  headline: string;
  remarks: string[];
  /** What like months are called. */
  periods: string;
  runs: number;
  /** For a mix: the figure to have least of, and the one that the front sets against it. */
  trade?: [string, string];
  units: Record<string, Unit>;
  labels: Record<string, string>;
  table: TrialTable;
  months: MonthsMet[];
  /** If like months were drawn beside the log as it was. */
  monthsTable?: TrialTable;
}
