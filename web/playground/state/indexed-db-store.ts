// The autosave's records in IndexedDB, which stores files as they are.

import type { RecordStore } from './autosave.js';

const DATABASE_NAME = 'sward-editor';
const DATABASE_VERSION = 1;
const STORE_NAME = 'records';

function waitForTransaction(transaction: IDBTransaction): Promise<unknown> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error('the IndexedDB transaction was aborted'));
  });
}

export async function openIndexedDbStore(): Promise<RecordStore> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(DATABASE_NAME, DATABASE_VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE_NAME);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error(`cannot open the database "${DATABASE_NAME}"`));
  });
  const openStore = (mode: IDBTransactionMode) => database.transaction(STORE_NAME, mode).objectStore(STORE_NAME);
  return {
    async readAll() {
      const store = openStore('readonly');
      const [keys, values] = [store.getAllKeys(), store.getAll()];
      await waitForTransaction(store.transaction);
      return new Map<string, unknown>(keys.result.map((key, index) => [key as string, values.result[index]]));
    },
    async write(records) {
      const store = openStore('readwrite');
      for (const [key, value] of records) {
        if (value === undefined) store.delete(key);
        else store.put(value, key);
      }
      await waitForTransaction(store.transaction);
    },
  };
}
