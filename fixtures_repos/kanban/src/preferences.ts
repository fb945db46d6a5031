export interface Preferences {
  view: { compact: boolean; columns: string[] };
}

const DEFAULTS: Preferences = { view: { compact: false, columns: ['todo', 'done'] } };

export function withDefaults(overrides: object): Preferences {
  return { ...DEFAULTS, ...overrides } as Preferences;
}

export function header(preferences: Preferences): string {
  return preferences.view.columns.join(' | ');
}
