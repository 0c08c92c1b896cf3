package kith.platform.id;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A sorted set of user ids, encoded as eight bytes per id. Intersection is a linear merge. */
public final class IdSet {
    private final long[] ids;

    private IdSet(long[] ids) {
        this.ids = ids;
    }

    public static IdSet of(Stream<UserId> ids) {
        return sortAndDeduplicate(ids.mapToLong(UserId::value).toArray());
    }

    public static IdSet computeUnion(List<IdSet> sets) {
        return sortAndDeduplicate(Longs.concat(sets.stream().map(set -> set.ids).toArray(long[][]::new)));
    }

    private static IdSet sortAndDeduplicate(long[] values) {
        Arrays.sort(values);
        int distinctCount = 0;
        for (long value : values) {
            if (distinctCount == 0 || values[distinctCount - 1] != value) {
                values[distinctCount++] = value;
            }
        }
        return new IdSet(Arrays.copyOf(values, distinctCount));
    }

    public static IdSet decodeIds(ByteBuffer encoded) {
        long[] ids = new long[encoded.remaining() / Long.BYTES];
        encoded.asLongBuffer().get(ids);
        return new IdSet(ids);
    }

    public byte[] encodeIds() {
        ByteBuffer buffer = ByteBuffer.allocate(ids.length * Long.BYTES);
        buffer.asLongBuffer().put(ids);
        return buffer.array();
    }

    /** Binary search in {@code encoded}, which is faster than decoding it for a few lookups. */
    public static boolean contains(ByteBuffer encoded, UserId id) {
        int low = 0;
        int high = encoded.remaining() / Long.BYTES - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            long middleValue = encoded.getLong(middle * Long.BYTES);
            if (middleValue == id.value()) {
                return true;
            } else if (middleValue < id.value()) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }

    public int size() {
        return ids.length;
    }

    public UserId getId(int index) {
        return new UserId(ids[index]);
    }

    /** Returns a negative value if {@code id} is absent. */
    public int indexOf(UserId id) {
        return Arrays.binarySearch(ids, id.value());
    }

    public boolean contains(UserId id) {
        return indexOf(id) >= 0;
    }

    public IdSet computeIntersection(IdSet other) {
        return filterByMembership(other, true);
    }

    /** Does not decode {@code encoded}, which may be much larger than this set. */
    public IdSet computeIntersection(ByteBuffer encoded) {
        return new IdSet(Arrays.stream(ids)
                .filter(id -> contains(encoded, new UserId(id)))
                .toArray());
    }

    public IdSet computeDifference(IdSet other) {
        return filterByMembership(other, false);
    }

    private IdSet filterByMembership(IdSet other, boolean retainCommonIds) {
        long[] retainedIds = new long[ids.length];
        int retainedCount = 0;
        int otherIndex = 0;
        for (long id : ids) {
            while (otherIndex < other.ids.length && other.ids[otherIndex] < id) {
                otherIndex++;
            }
            if ((otherIndex < other.ids.length && other.ids[otherIndex] == id) == retainCommonIds) {
                retainedIds[retainedCount++] = id;
            }
        }
        return new IdSet(Arrays.copyOf(retainedIds, retainedCount));
    }

    /** Returns a view in ascending order. */
    public List<UserId> toList() {
        return Lists.transform(Longs.asList(ids), UserId::new);
    }
}
