package kith.platform.cache;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kith.platform.dynamodb.Parallel;
import kith.platform.id.UserId;

/**
 * Loads and decodes the values of one cache region.
 *
 * @param idParser the inverse of the id's {@code toString}
 * @param batchLoader reads the values of up to {@link #MAX_BATCH_SIZE} ids from DynamoDB with consistent reads, and omits absent ids
 */
public record CacheLoader<K, V>(
        CacheRegion region,
        Function<String, K> idParser,
        Function<List<K>, Map<K, byte[]>> batchLoader,
        Function<ByteBuffer, V> decoder) {

    static final int MAX_BATCH_SIZE = 100;

    /** Creates a loader that has a value for every user and calls {@code userLoader} once per id. */
    public static <V> CacheLoader<UserId, V> createPerUserLoader(
            CacheRegion region, Function<UserId, byte[]> userLoader, Function<ByteBuffer, V> decoder) {
        return new CacheLoader<>(
                region,
                UserId::of,
                ids -> Parallel.mapConcurrently(ids, id -> Map.entry(id, userLoader.apply(id))).stream()
                        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)),
                decoder);
    }

    /** Loads each of {@code ids} and encodes it as a cache entry. An absent id produces a negative entry. */
    Map<K, byte[]> loadEntries(List<K> ids, long nowMillis) {
        Map<K, byte[]> valuesById = ids.isEmpty() ? Map.of() : batchLoader.apply(ids);
        return Maps.toMap(ids, id -> CacheEntryCodec.encodeEntry(valuesById.get(id), nowMillis));
    }
}
