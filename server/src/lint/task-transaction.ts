// What the rules on reloads say where Airflow may hold a transaction that the script does not show.

/** Opens a message. */
export const UNLESS_IN_TASK_TRANSACTION = 'Unless its Airflow task runs the script in one transaction';

/** A paragraph of a rule's page. */
export const NOTE_UNDER_AIRFLOW = `In a script that uses Airflow's dates it is a note, where the engine could roll the step back. Airflow's SQL operators
commit once, at the end, unless \`autocommit\` is set.`;
