module Surveys
  module Messages
    THANKS = "Thank you for completing %{titel}".freeze

    def self.thanks(title)
      format(THANKS, title: title)
    end
  end
end
