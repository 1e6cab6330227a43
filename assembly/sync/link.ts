// A link is an ordered stream of records from one thread to another: a list of segments with one writer and one
// reader. It is never full. It stays short because each thread bounds what it has sent but not committed.
import { HeaderAt, Size } from "../layout";
import { allocate, free } from "../memory";
import { eventBytes, threadCount } from "../thread";

/** A segment starts with the address of the next. */
const SEGMENT_HEADER_BYTES: u32 = 64;

let segmentBytes: u32 = 0;
let links: usize = 0;

export function setUpLinks(bytes: u32): void {
  segmentBytes = bytes;
  links = load<usize>(HeaderAt.Links) + threadCount * Size.Doorbell;
}

/* @inline */ export function linkBetween(from: u32, to: u32): Link {
  return changetype<Link>(links + (from * threadCount + to) * Size.Link);
}

/** Three cache lines: one that both ends use, the reader's and the writer's. All zeros is an empty link. */
@unmanaged
export class Link {
  private firstSegment: usize;
  /** The end of what may be read. Storing it publishes the records before it, and the segments they lie in. */
  private published: usize;

  /* @inline */ private get reader(): End {
    return changetype<End>(changetype<usize>(this) + 64);
  }

  /* @inline */ private get writer(): End {
    return changetype<End>(changetype<usize>(this) + 128);
  }

  /** Makes room for one more record. */
  /* @inline */ place(): usize {
    const writer = this.writer;
    if (writer.at + eventBytes > writer.limit) this.addSegment();
    const record = writer.at;
    writer.at = record + eventBytes;
    return record;
  }

  publish(): void {
    const writer = this.writer;
    if (writer.at == writer.mark) return;
    writer.mark = writer.at;
    atomic.store<usize>(changetype<usize>(this), writer.at, offsetof<Link>("published"));
  }

  /** Lets `take` go as far as has been published. Returns whether there is anything to take. */
  /* @inline */ refresh(): bool {
    const reader = this.reader;
    reader.mark = atomic.load<usize>(changetype<usize>(this), offsetof<Link>("published"));
    return reader.mark != reader.at;
  }

  /** The next record, or 0. It holds until the next call. */
  /* @inline */ take(): usize {
    const reader = this.reader;
    if (reader.at == reader.mark) return 0;
    if (reader.at + eventBytes > reader.limit)
      reader.enter(reader.segment ? load<usize>(reader.segment) : this.firstSegment);
    const record = reader.at;
    reader.at = record + eventBytes;
    return record;
  }

  private addSegment(): void {
    const writer = this.writer;
    const reading = atomic.load<usize>(changetype<usize>(this.reader), offsetof<End>("segment"));
    while (reading && writer.oldest != reading) {
      const read = writer.oldest;
      writer.oldest = load<usize>(read);
      free(read, segmentBytes);
    }
    const segment = allocate(segmentBytes);
    if (writer.segment) store<usize>(writer.segment, segment);
    else this.firstSegment = writer.oldest = segment;
    writer.enter(segment);
  }
}

@unmanaged
class End {
  /** The reader's store tells the writer that all earlier segments may be reused. */
  segment: usize;
  at: usize;
  limit: usize;
  /** The last value of `published` that this end stored or saw. */
  mark: usize;
  oldest: usize;

  enter(segment: usize): void {
    atomic.store<usize>(changetype<usize>(this), segment, offsetof<End>("segment"));
    this.at = segment + SEGMENT_HEADER_BYTES;
    this.limit = segment + segmentBytes;
  }
}
