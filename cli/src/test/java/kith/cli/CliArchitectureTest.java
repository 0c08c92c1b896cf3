package kith.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class CliArchitectureTest {
    @Test
    void packageDependenciesAreAcyclic() {
        JavaClasses productionClasses = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("kith.cli");
        // The first pattern treats each package as a slice, and the second each subpackage tree.
        slices().matching("kith.(**)").should().beFreeOfCycles().check(productionClasses);
        slices().matching("kith.cli.(*)..").should().beFreeOfCycles().check(productionClasses);
    }
}
