// Spark has no function that adds any date part, so each part has its own arithmetic.
import { byValue, paragraph, type Form } from './form';

/** `name(argument)`, made to fail where it would give NULL. */
const checked = (name: string, argument: Form): Form => {
  const call = `${name}(${argument})`;
  return paragraph(`coalesce(${call}, nvl2(${call}, assert_true(${call} is not null), null))`);
};

const UNSUPPORTED = "{{ exceptions.raise_compiler_error('Spark has no date part ' ~ datepart ~ '.') }}";

const FROM = '$from_date_or_timestamp';
const times = (factor: string): Form => `cast($interval * ${factor} as int)`;

const onCalendar = (add: string, factor: string): Form => `to_timestamp(
            to_unix_timestamp(
                ${add}(
                    ${checked('date', FROM)},
                    ${times(factor)}
                )
            ) + \n        to_unix_timestamp(${checked('to_timestamp', FROM)})
        - to_unix_timestamp(${checked('date', FROM)})
        )`;

const onClock = (seconds: string): Form =>
  `to_timestamp(\n            ${checked('to_unix_timestamp', FROM)}\n            + ${times(seconds)}\n        )`;

export const SPARK_DATEADD = byValue(
  'datepart',
  {
    day: onCalendar('date_add', '1'),
    week: onCalendar('date_add', '7'),
    month: onCalendar('add_months', '1'),
    quarter: onCalendar('add_months', '3'),
    year: onCalendar('add_months', '12'),
    hour: onClock('3600'),
    minute: onClock('60'),
    second: onClock('1'),
    millisecond: onClock('(1/1000000)'),
    microsecond: onClock('(1/1000000)'),
  },
  UNSUPPORTED,
);
