/** The status bar and quick picks read `$(name)` as an icon. */
export const plainLabel = (text: string): string => text.replaceAll('$(', '\\$(');
