package kith.platform.importexport;

import java.util.function.BiFunction;
import kith.platform.paging.Page;
import kith.platform.paging.PageRequest;
import kith.platform.request.RequestContext;

/** One list in a user's export of their own data. {@code type} labels each of its entries. */
public record PersonalDataSection(String type, BiFunction<RequestContext, PageRequest, Page<?>> pageLoader) {}
