// What the program writes into a page. Times are seconds.

/** A mean, and half of its 95% interval. */
type Estimate = [number, number | null];
/** By the keys of `--json`. */
type Figures = Record<string, Estimate | undefined>;
type Scenario = Record<string, string | number | string[] | null>;

type PageData = { version: string; command: string; warnings: string[] } & (
  | { kind: 'run' | 'compare'; body: RunsBody }
  | { kind: 'sweep'; body: StudyBody }
  | { kind: 'capacity'; body: CapacityBody }
  | { kind: 'fit'; body: FitBody }
  | { kind: 'backtest'; body: BacktestBody | WaitsBody }
  | { kind: 'calibrate'; body: CalibrationBody }
  | { kind: 'options'; body: OptionsBody }
);

interface RunsBody {
  scenario: Scenario;
  variants: Variant[];
}

interface Variant {
  name: string;
  mode: string;
  /** The first replication's ScheduleData, deflated and in base64. */
  schedule: string;
  figures: Figures;
  /** For makespan and mean_turnaround: the value in each replication. */
  runs: Record<string, number[]>;
  /** For the same two: by how much it exceeds each variant, instance by instance. */
  percentOver: Record<string, (Estimate | null)[]>;
  /** Both means are rounded as the console's ranking rounds them. */
  speedup: Estimate | null;
  percentOverBound: Estimate | null;
  /** Of the first replication, the master first. Empty where agents pay nothing. */
  agents: AgentLoad[];
  /** In the same order in every variant. Empty where there is only one job. */
  workflows: { name: string; figures: Figures }[];
  split?: [knowledge: Estimate, placement: Estimate, control: Estimate];
}

interface AgentLoad {
  name: string;
  busy: number;
  deciding: number;
  receiving: number;
  sending: number;
  collecting: number;
  dispatching: number;
  down_time: number;
  mean_inbox: number;
  longest_inbox: number;
  peak_bytes: number;
}

interface ScheduleData {
  start: number;
  end: number;
  cores: number;
  /** A workflow's kinds come first, and then the sizes of rigid jobs. */
  kinds: string[];
  workflowKinds: number;
  /** Series are means over these steps from `start` on. One that is all zero may be empty. */
  steps: number;
  step: number;
  queues: Queue[];
  backups: number;
  backupsWon: number;
  bands: Band[];
  graph: { folds: Fold[]; arcs: Arc[] } | null;
  path: {
    attempts: number;
    start: number;
    running: number;
    io: number;
    holdups: number[];
    /** Seconds, by the enum PathPart. */
    parts: number[];
    /** The few clusters in which it ran longest, or the hosts of an only cluster. */
    places: [name: string, time: number][];
    /** The mean of the hosts on which it ran; 0 if run times do not follow speeds. */
    speed: number;
  };
  /** How many there were. `bars` may hold fewer. */
  attempts: number;
  ticksPerSecond: number;
  bars: BarColumns;
  /** By rising core; of a large platform, only those that the bars and slowdowns are on. */
  hosts: HostRow[];
  /** If not, only the first host of each bar is sure to be there. */
  namesEveryHost: boolean;
  slowdowns: [first: number, cores: number, start: number, end: number, share: number][];
  allSlowdowns: number;
}

type HostRow = [first: number, cores: number, name: string, cluster: string, speed: number];

/** The tasks of workflows, or the rigid jobs, that wait. */
interface Queue {
  noun: 'task' | 'job';
  means: number[];
  peaks: number[];
}

interface Band {
  name: string;
  first: number;
  cores: number;
  /** Busy cores, by kind and step. */
  busy: number[][];
}

/** Attempts in the order of their ends. */
interface BarColumns {
  name: string[];
  job: number[];
  number: number[];
  kind: number[];
  outcome: number[];
  isBackup: number[];
  isCritical: number[];
  holdup: number[];
  /** How many bars earlier the one that held it up stands; 0 for none. */
  causeBack: number[];
  /** Of a backup: how many bars later, or earlier, the attempt that it raced stands; 0 for none. */
  racedAt: number[];
  /** In ticks, since the previous bar's end. */
  endGap: number[];
  /** In ticks. */
  length: number[];
  wait: number[];
  io: number[];
  rangeCount: number[];
  /** The first core and the size of each range, bar after bar. */
  ranges: number[];
}

interface Fold {
  name: string;
  layer: number;
  tasks: number;
  runtime: number;
  kind: number | null;
  isCritical: boolean;
}

interface Arc {
  from: number;
  to: number;
  edges: number;
  bytes: number;
}

interface StudyBody {
  scenario: Scenario;
  variables: string[];
  goals: { text: string; words: string; figure: string; limit: number }[];
  columns: string[];
  points: StudyPoint[];
  /** By variable: each value with its size in the base unit, or null if the values are no amounts. */
  amounts: ([value: string, size: number][] | null)[];
  baseline?: string;
  /** Of a sweep without a map. */
  best?: { point: number; figure: string; mayBeChance: boolean };
  /** Labels and kinds of the figures that have a class, a deadline or the like. */
  askedFigures?: typeof FIGURES;
  areLikeMonths?: boolean;
  /** What charts call the point that is the answer, where that word would mislead. */
  answerName?: string;
  tiePercent?: number;
  map?: MapData;
}

interface StudyPoint {
  values: string[];
  runs: number;
  failures: number;
  figures: Figures;
  meets: boolean;
  isBaseline?: boolean;
  /** Of a sweep: its figures look better than they are, and what it loses, in words. */
  isLeftOut?: boolean;
  loss?: string;
  /** That loss, or anything else that its figures do not show. */
  remark?: string;
  change?: Estimate | null;
  flaw?: string;
  isAnswer?: boolean;
  isNearest?: boolean;
  isOnFront?: boolean;
  standing?: Standing;
}

interface Standing {
  value: Estimate;
  /** In percent of the best. */
  behind: Estimate | null;
  isBeaten: boolean;
}

/** Variables, points and rivals are given by their numbers. */
interface MapData {
  axes: number[];
  contested: number;
  isByLevels: boolean;
  rivals: string[];
  figure: string;
  tiePercent: number;
  /** Row by row. */
  cells: MapCell[];
}

type MapEntry = Standing & { rival: number; point: number; close: number[] };
type MapCell = { place: number; hasWinner: boolean; entries: MapEntry[]; leftOut: number };

type Curve = [value: number, observed: number, fitted: number][];
type FitTest = { ks: number; ad: number; ks_p_value: number | null };
type FitQuality = { jobs: number; size: FitTest; runtime: FitTest; gap: FitTest };
type FitCurves = Record<'size' | 'runtime' | 'gap', Curve>;
type FitGrades = Record<keyof FitCurves, 'close' | 'unsure' | 'rough' | 'far'>;

interface FitBody {
  log: string;
  advice: string;
  result: {
    summary: string;
    grades: { in_sample: FitGrades; held_back: FitGrades | null };
    form: string;
    seed: number;
    in_sample: FitQuality;
    held_back: FitQuality | null;
    replay: ModelReplay | null;
  };
  /** Jobs per hour, core-seconds per job and busy cores. */
  demand: [log: number | null, model: number][];
  inSample: FitCurves;
  heldBack: FitCurves | null;
  workday: Curve;
  weekend: Curve;
}

type SystemData = { start_up: number; dispatch: number; bandwidth: number | null };
/** Errors are shares of the recorded makespan. */
type Prediction = { makespan: number; error: number };
type PooledErrors = { median: number; p90: number; worst: number; bias: number };
type PlausibleRange = { low: number; high: number | null; determined: boolean; confounded_with: string[] };

interface RecordedRun {
  file: string;
  tasks: number;
  cores: number;
  doubts: { kind: string; text: string }[];
  logged: { makespan: number };
}

interface BacktestBody {
  system: SystemData | null;
  errors: PooledErrors;
  runs: (RecordedRun & { simulated: Prediction; calibrated_on: boolean })[];
}

type WaitFigures = Record<'mean_wait' | 'p95_wait', number>;

interface WaitPair {
  measured: number;
  logged: WaitFigures;
  simulated: WaitFigures;
  error: Record<keyof WaitFigures, number | null>;
}

type WaitClass = WaitPair & { name: string };

interface WaitsBody extends WaitPair {
  verdict: 'close' | 'rough' | 'far';
  summary: string;
  causes: { kind: string; text: string }[];
  by_size: WaitClass[];
  by_time_limit: WaitClass[];
  by_user: WaitClass[];
  by_account: WaitClass[];
  by_partition: WaitClass[];
  by_qos: WaitClass[];
  first_submit: string | null;
  step: number;
  over_time: (WaitPair & { start: number })[];
  starts_by_hour: Record<'logged' | 'simulated', number[]>;
  stalls: { start: number; end: number }[];
  scenario: Scenario;
}

interface ModelReplay {
  cores: number;
  replications: number;
  log: { mean_wait: number };
  model: { mean_wait: number; ci95: number };
  resampled: { mean_wait: number; ci95: number } | null;
}

interface CalibrationBody {
  system: SystemData;
  ranges: Record<keyof SystemData, PlausibleRange>;
  errors: { fitted: PooledErrors; left_out: PooledErrors | null; regression: PooledErrors | null };
  runs: (RecordedRun & { fitted: Prediction; left_out: Prediction | null; regression: Prediction | null })[];
}
