module Surveys
  module Scale
    def self.points(choice)
      case choice
      when "disagree" then 2
      when "agree" then 4
      end
    end

    def self.total(choices)
      choices.map { |choice| points(choice) }.sum
    end
  end
end
