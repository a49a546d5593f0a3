export {
  batches,
  chromaAddress,
  collectionName,
  connectChroma,
  deleteRecords,
  openCollection,
  storedMetadata,
  upsertRecords,
  usingChroma,
  whileUpdating,
  type CollectionKey,
  type StoredRecord,
} from "./vectors/collections.ts";
