package kith.importexport;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import kith.platform.Feature;
import kith.platform.error.ApiException;
import kith.platform.importexport.Dataset;

/** The datasets of every feature, by name. */
public final class DatasetRegistry {
    private final Map<String, Dataset> datasetsByName;

    public DatasetRegistry(List<Feature> features) {
        datasetsByName = features.stream()
                .flatMap(feature -> feature.createDatasets().stream())
                .collect(toMap(Dataset::name, dataset -> dataset));
    }

    /** Throws 404 if no feature has a dataset of that name. */
    public Dataset getDataset(String name) {
        return Optional.ofNullable(datasetsByName.get(name))
                .orElseThrow(() -> ApiException.createNotFoundError("dataset"));
    }
}
