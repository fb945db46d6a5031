module Surveys
  class TextQuestion; end

  module Questions
    def self.class_name(type)
      "#{type.capitalize}Questions"
    end

    def self.build(type)
      Surveys.const_get(class_name(type)).new
    end
  end
end
