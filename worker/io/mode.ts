/** Returns the most frequent value; ties go to the first. */
export function findMode<Value>(values: Value[]): Value | undefined {
  const groups = [...Map.groupBy(values, (value) => value)];
  return groups.sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}
