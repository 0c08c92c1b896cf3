package kith.platform.paging;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One page of a list. {@code next} is the cursor of the next page, or null on the last page. */
public record Page<T>(
        @JsonProperty("items") List<T> items,
        @JsonProperty("next") @Nullable String next) {
    public <R> Page<R> mapItems(Function<T, R> mapper) {
        return new Page<>(items.stream().map(mapper).toList(), next);
    }

    public Page<T> filterItems(Predicate<T> predicate) {
        return new Page<>(items.stream().filter(predicate).toList(), next);
    }

    /** Returns the first {@code limit} of {@code items}, with a cursor only if there are more items. */
    public static <T> Page<T> buildFromLookahead(List<T> items, int limit, Function<T, String> cursorExtractor) {
        return items.size() <= limit
                ? new Page<>(items, null)
                : new Page<>(items.subList(0, limit), cursorExtractor.apply(items.get(limit - 1)));
    }
}
