/** The language and the theme: the visitor's choice, or else the browser's. */

function stored(key: string): string | null {
  try {
    return localStorage.getItem(`rectlide-${key}`);
  } catch {
    return null;
  }
}

export const preferences = {
  language: stored("language") ?? (navigator.language.startsWith("es") ? "es" : "en"),
  theme: stored("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
};

export function prefer(key: keyof typeof preferences, value: string): void {
  preferences[key] = value;
  try {
    localStorage.setItem(`rectlide-${key}`, value);
  } catch {
    // Where storage is blocked, the choice lasts as long as the page.
  }
}

/** Text in the chosen language. The two stand together, so neither can go missing. */
export function t(english: string, spanish: string): string {
  return preferences.language === "es" ? spanish : english;
}

const formats = new Map<string, Intl.NumberFormat>();

export function format(value: number, digits = 3): string {
  const key = `${preferences.language} ${digits}`;
  const formatter =
    formats.get(key) ??
    new Intl.NumberFormat(preferences.language, { maximumFractionDigits: digits, signDisplay: "negative" });
  formats.set(key, formatter);
  return formatter.format(value);
}

export function formatPoint({ x, y }: { x: number; y: number }, digits = 3): string {
  return `(${format(x, digits)}${t(",", ";")} ${format(y, digits)})`;
}
