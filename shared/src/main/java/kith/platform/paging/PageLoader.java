package kith.platform.paging;

import org.jspecify.annotations.Nullable;

/** Loads a list page by page. */
@FunctionalInterface
public interface PageLoader<T> {
    /** {@code cursor} is null for the first page. */
    Page<T> loadPage(@Nullable String cursor);
}
