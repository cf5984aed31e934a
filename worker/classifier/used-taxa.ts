import type { Documents } from '../storage/documents.ts';
import type { Calls } from './calls.ts';

/** Flags the taxa that a result may refer to. Methods add their own arrays and documents, so it errs towards more. */
export class UsedTaxa {
  readonly flags: Uint8Array;

  constructor(taxonCount: number) {
    this.flags = new Uint8Array(taxonCount);
  }

  /** Every `Int32Array` of `calls` has taxa, and so do CoMeta's match lists. */
  addCalls(calls: Calls): void {
    for (const [name, values] of Object.entries(calls))
      if (values instanceof Int32Array || name === 'lists') this.addTaxa(values);
  }

  /** Values that are not taxon indices are ignored. */
  addTaxa(values: ArrayLike<number>): void {
    const { flags } = this;
    for (let index = 0; index < values.length; index++) flags[values[index]] = 1;
  }

  /** Any integer in a document may be a taxon. */
  addDocuments(documents: Documents): void {
    JSON.stringify(documents, (_, value: unknown) => {
      if (typeof value === 'number') this.flags[value] = 1;
      return value;
    });
  }
}
