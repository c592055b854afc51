// The names that Airflow gives a template. test/compile/airflow holds what Airflow itself renders for them.
import type { Mark } from '../../base/source-map';
import { fail } from '../../jinja/errors';
import { strptime, wallOf } from '../../jinja/modules/calendar';
import { datetimeClass } from '../../jinja/modules/datetime';
import { Moment } from '../../jinja/modules/moment';
import { PendulumMoment, RELATIVE_DELTA } from '../../jinja/modules/pendulum';
import { UTC } from '../../jinja/modules/pytz';
import { DAY, MILLISECOND, TIMEDELTA } from '../../jinja/modules/timedelta';
import { expectInt, expectString } from '../../jinja/values/convert';
import { typeName } from '../../jinja/values/inspect';
import { withMarks } from '../../jinja/values/marks';
import { defineFunction } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare } from '../../jinja/values/text';
import type { NativeObject, Value } from '../../jinja/values/value';
import { field, type Yaml } from '../../project/yaml/tree';
import { intervalsLater, type DagRun } from './dag-run';
import { givenValue, PartlyKnown } from './given';

const FORMATS = {
  ds: (moment: Moment) => moment.format('%Y-%m-%d'),
  ds_nodash: (moment: Moment) => moment.format('%Y%m%d'),
  ts: (moment: Moment) => moment.isoFormat('T'),
  ts_nodash: (moment: Moment) => moment.format('%Y%m%dT%H%M%S'),
  ts_nodash_with_tz: (moment: Moment) => moment.isoFormat('T').replace(/[-:]/g, ''),
};

export const FILTERS: ReadonlyMap<string, NativeObject> = new Map(
  Object.entries(FORMATS).map(([name, format]) => [
    name,
    defineFunction(name, ['value'], ([value = null]) => {
      if (value instanceof Moment) return format(value);
      return value === null ? null : fail(`'${typeName(value)}' object is no date`);
    }),
  ]),
);

type Time = (run: DagRun) => Moment;

const momentAt = (time: number): Moment => PendulumMoment.of(Moment.at(BigInt(time) * MILLISECOND, UTC));

const logicalDate: Time = (run) => momentAt(run.logicalDate);
const intervalStart: Time = ({ start }) => momentAt(start);
const intervalEnd: Time = ({ end }) => momentAt(end);
const daysLater =
  (days: number): Time =>
  (run) =>
    Moment.at(logicalDate(run).utc + BigInt(days) * DAY, UTC);

const previousStart: Time = (run) => momentAt(run.neighbours?.previous ?? intervalsLater(run, -1));
const previousEnd: Time = ({ neighbours, start }) => momentAt(neighbours?.previous ?? start);
const nextStart: Time = ({ neighbours, end }) => momentAt(neighbours?.next ?? end);

/** The run before is taken to have succeeded. Those from `execution_date` on are Airflow 2's alone. */
const TIMES: Readonly<Record<string, Time>> = {
  logical_date: logicalDate,
  data_interval_start: intervalStart,
  data_interval_end: intervalEnd,
  prev_data_interval_start_success: previousStart,
  prev_data_interval_end_success: previousEnd,
  execution_date: logicalDate,
  next_execution_date: nextStart,
  prev_execution_date: previousStart,
  prev_execution_date_success: previousStart,
};

const OTHER_DAYS = { next: nextStart, prev: previousStart, yesterday: daysLater(-1), tomorrow: daysLater(1) };

export const isDroppedInAirflow3 = (name: string): boolean =>
  name.includes('execution_date') || Object.keys(OTHER_DAYS).some((prefix) => name.startsWith(`${prefix}_ds`));

const RUN_VALUES = new Map<string, (run: DagRun) => Value>(Object.entries(TIMES));
for (const [name, format] of Object.entries(FORMATS)) RUN_VALUES.set(name, (run) => format(logicalDate(run)));
for (const [prefix, time] of Object.entries(OTHER_DAYS)) {
  RUN_VALUES.set(`${prefix}_ds`, (run) => FORMATS.ds(time(run)));
  RUN_VALUES.set(`${prefix}_ds_nodash`, (run) => FORMATS.ds_nodash(time(run)));
}

export const NAMES_OF_RUN: readonly string[] = [...RUN_VALUES.keys()];

const OF_DAG_RUN = ['logical_date', 'execution_date', 'data_interval_start', 'data_interval_end'];

const parsed = (text: Value | undefined, format: string): Moment =>
  new Moment('datetime', wallOf(strptime(bare(str(text ?? null)), format).fields));

const DS_ADD = defineFunction('ds_add', ['ds', 'days'], ([ds = null, days]) => {
  const count = BigInt(expectInt(days));
  return count === 0n ? str(ds) : FORMATS.ds(new Moment('datetime', parsed(ds, '%Y-%m-%d').wall + count * DAY));
});

const DS_FORMAT = defineFunction('ds_format', ['ds', 'input_format', 'output_format'], ([ds, from, to]) =>
  parsed(ds, expectString(from)).format(expectString(to)),
);

const withMember = (path: string, name: string, value: Value): PartlyKnown =>
  new PartlyKnown(path, undefined, (wanted) => (wanted === name ? value : undefined));

const DATEUTIL = withMember(
  'macros.dateutil',
  'relativedelta',
  withMember('macros.dateutil.relativedelta', 'relativedelta', RELATIVE_DELTA),
);

const MACROS = new Map<string, Value>([
  ['ds_add', DS_ADD],
  ['ds_format', DS_FORMAT],
  ['timedelta', TIMEDELTA],
  ['dateutil', DATEUTIL],
]);

/** Each is asked for only where the template needs it. */
export interface Occasion {
  run(): DagRun;
  now(): Date;
}

/** What follows the run is marked. Undefined for a name that is not Airflow's. */
export function airflowValue(name: string, occasion: Occasion, vars: Yaml | undefined): Value | undefined {
  const ofRun = RUN_VALUES.get(name);
  const mark: Mark = { kind: 'run', name };
  if (ofRun) return withMarks(ofRun(occasion.run()), [mark]);

  const given = field(vars, name);
  const byOwnName = (member: string): Value | undefined => {
    const yaml = field(vars, member);
    return yaml && givenValue(member, yaml);
  };
  switch (name) {
    case 'params':
      return new PartlyKnown(name, given, byOwnName);
    case 'var':
      return new PartlyKnown(name, undefined, (kind) =>
        kind === 'value' || kind === 'json' ? new PartlyKnown(`var.${kind}`, field(given, kind), byOwnName) : undefined,
      );
    case 'dag_run':
      return new PartlyKnown(name, given, (member) =>
        OF_DAG_RUN.includes(member) ? airflowValue(member, occasion, vars) : undefined,
      );
    case 'macros':
      return new PartlyKnown(name, given, (member) =>
        member === 'datetime' ? datetimeClass(() => occasion.now()) : MACROS.get(member),
      );
    default:
      return undefined;
  }
}
