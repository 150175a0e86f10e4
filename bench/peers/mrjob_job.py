"""An mrjob job whose steps are commands, which is faster than passing each pair through mrjob's protocols."""

from mrjob.job import MRJob
from mrjob.step import MRStep


class Filters(MRJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--map-with")
        self.add_passthru_arg("--reduce-with")

    def steps(self):
        return [MRStep(mapper_cmd=self.options.map_with, reducer_cmd=self.options.reduce_with)]


if __name__ == "__main__":
    Filters.run()
