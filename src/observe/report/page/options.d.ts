// What study/options/options_report.cpp writes.
interface OptionsBody {
  recommendation: string;
  subject: string;
  findings: string[];
  /** For each column: what stands above its heading. */
  groups: string[];
  headings: string[];
  /** `months` has the chart's figure for each load and like month, in the chart's unit. */
  rows: { cells: string[]; is_recommended: boolean; months: (number | null)[][] }[];
  table_note: string;
  chart: { title: string; label: string; unit: string; limit: number | null; loads: string[] };
  assumptions: string[];
  scenario: Scenario;
}
