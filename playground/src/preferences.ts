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

/** Thousands are not set off, since "(2,244, 1,972)" reads as four numbers. */
export function formatPoint({ x, y }: { x: number; y: number }, digits = 3): string {
  const plain = (value: number) => format(value, digits).replaceAll(t(",", "."), "");
  return `(${plain(x)}${t(",", ";")} ${plain(y)})`;
}

/** Enough decimals to show two digits of a number, so that only zero reads as 0. */
export function digitsFor(value: number): number {
  return value ? Math.min(Math.max(1 - Math.floor(Math.log10(Math.abs(value))), 3), 20) : 3;
}

/** A number that was typed stays whole, and one that was computed is rounded. */
export function formatForField(value: number): string {
  const typed = Number(value.toPrecision(12));
  const shown = typed === Number(value.toPrecision(9)) ? typed : Number(value.toFixed(digitsFor(value)));
  return `${Math.abs(shown) < 1e-12 ? 0 : shown}`.replace(".", t(".", ","));
}

/** Takes either decimal mark. It is NaN if the text is no number, or if its mark might set off thousands. */
export function parseNumber(typed: string): number {
  const text = typed.trim().replace("−", "-");
  const mayBeThousands = new RegExp(`^[+-]?[1-9]\\d{0,2}[${t(",", ".")}]\\d{3}$`).test(text);
  const isNumber = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text);
  return isNumber && !mayBeThousands ? Number(text.replace(",", ".")) : NaN;
}
