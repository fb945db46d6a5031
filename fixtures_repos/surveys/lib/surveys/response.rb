module Surveys
  class Answer
    def initialize(text)
      @text = text
    end

    def to_h
      { text: @text }
    end
  end

  class Response
    attr_reader :answers

    def initialize(texts)
      @answers = texts.map { |text| Answer.new(text) }
    end

    def rows
      answers.each { |answer| answer.to_h }
    end
  end

  class Exporter
    def csv(response)
      response.rows.map { |row| row.values.join(",") }
    end
  end
end
