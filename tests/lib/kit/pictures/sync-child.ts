// Indexes a folder in a process of its own. Given a number, it hangs in that batch, to be killed.
import { openCollection } from "../../../../lib/kit/vectors/collections.ts";
import { listPictures } from "../../../../lib/kit/pictures/list.ts";
import { syncPictures } from "../../../../lib/kit/pictures/sync.ts";

const [folder, hangAt] = process.argv.slice(2);
const collection = await openCollection({ kind: "images", model: "colours", source: folder });
let batch = 0;

const { embedded } = await syncPictures(collection, listPictures(folder), {
  async embed(pictures) {
    if (++batch === Number(hangAt)) {
      console.log("hanging");
      await new Promise((resolve) => setTimeout(resolve, 600_000));
    }
    return pictures.map(({ data }) => [data[0], data[1], data[2], 255]);
  },
});
console.log(embedded);
