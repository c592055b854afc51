// Comments that a migration tool or a notebook reads as commands.

/** goose, sql-migrate, Liquibase, dbmate, MyBatis, Drizzle, Migratus, Play, sqlc, and the cells of notebooks. */
const SECTION_MARKER =
  /(?:--|#|\/\/)[ \t]*(?:\+\w|changeset\b|rollback\b|migrate:|\/\/@|> *statement-breakpoint|;;|--- !|!(?:ups|downs)\b|name:|command -{3}|magic\b|(?:cell|metadata|markdown) \*{3}|%%)/i;

/** Whether text between two statements may put them in different migrations or cells. */
export const dividesSections = (gap: string): boolean => SECTION_MARKER.test(gap);

/** The markers that no ordinary comment resembles, so they may be taken to end a statement that has no semicolon. */
export const MARKER_LINE =
  /^-- ?(?:COMMAND -{3}|MAGIC\b|DBTITLE |(?:CELL|METADATA|MARKDOWN) \*{3}|%%|\+goose |\+migrate |migrate:|changeset \S+:).*/gm;

const FIRST_LINE_MARKER =
  /^(?:#!|--[ \t]*(?:liquibase formatted sql|databricks notebook source|atlas:|no-transaction|:disable-transaction)).*\r?\n/i;

/** Where a line may be added at the top of a file, below any marker that must stay first. */
export const topOf = (text: string): number => FIRST_LINE_MARKER.exec(text)?.[0].length ?? 0;
