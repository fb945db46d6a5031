require "yaml"

module Pantry
  class Oven
    def initialize(settings = YAML.load_file("config/kitchen.yml"))
      @limits = settings["oven"]
    end

    def can_reach?(degrees)
      degrees >= @limits["min_temperature"] && degrees <= @limits["max_temperature"]
    end
  end
end
